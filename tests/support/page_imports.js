// A Node loader hook: pages import ../web/NAME.js, which the server finds in web/common/static/.
const STATIC = new URL("../../src/strooplab/web/common/static/", import.meta.url);

export function resolve(specifier, context, next) {
  return next(specifier.replace(/^(\.\.\/)+web\//, STATIC.href), context);
}
