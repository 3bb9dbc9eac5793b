// A Node loader hook: pages import ../web/NAME.js, which the server finds in web/static/.
export function resolve(specifier, context, next) {
  return next(specifier.replace(/^\.\.\/web\//, "../web/static/"), context);
}
