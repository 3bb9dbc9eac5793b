// The daily test's service worker. It keeps the site's few files, so that the page opens offline.
// `strooplab publish` writes VERSION and FILES above this line.
/* global VERSION, FILES */

const { scope } = self.registration;
// Other pages on this host have caches too.
const OURS = `strooplab ${scope} `;

async function keep() {
  const cache = await caches.open(OURS + VERSION);
  await cache.addAll(FILES.map((name) => new Request(name, { cache: "reload" })));
  await self.skipWaiting();
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== OURS + VERSION);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function reply(request, name) {
  const kept = await (await caches.open(OURS + VERSION)).match(name);
  // Some hosts redirect index.html to its folder, and a browser refuses such a reply as a page.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const name = event.request.url.split(/[?#]/)[0].slice(scope.length) || "index.html";
  if (event.request.url.startsWith(scope) && FILES.includes(name)) event.respondWith(reply(event.request, name));
});
