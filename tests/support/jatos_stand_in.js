// The calls of jatos.js that a page uses, written from JATOS's documentation, for jatos.py's server.
/* global window, document, location */

const jatos = (window.jatos = { batchSessionVersioning: true });
const [state, waiting] = [{ data: {}, version: 0 }, new Map()];
const channel = new WebSocket(new URL("../batch/open", location.href.replace("http", "ws")));
const opened = new Promise((resolve) => {
  channel.onclose = resolve;
  channel.onmessage = ({ data }) => {
    const { action, id, patches = [], ...news } = JSON.parse(data);
    for (const { path, value } of patches) state.data[path.slice(1)] = value;
    Object.assign(state, news);
    waiting.get(id)?.(action === "SESSION_ACK");
    resolve();
  };
});
const ask = (path, options) =>
  fetch(path, { ...options, headers: { "X-Requested-With": "XMLHttpRequest" } }).then((reply) => (reply.ok ? reply : Promise.reject(reply.status)));

jatos.onLoad = async (then) => {
  const cookie = document.cookie.split("; ").find((each) => each.includes(location.pathname.split("/")[2]));
  const { urlQueryParameters, studyCode, studyProperties } = await (await ask("initData")).json();
  Object.assign(jatos, Object.fromEntries(new URLSearchParams(cookie.slice(cookie.indexOf("=") + 1))));
  Object.assign(jatos, { urlQueryParameters, studyCode, studyJsonInput: JSON.parse(studyProperties.studyInput) });
  await opened;
  then();
};
jatos.appendResultData = (body) => ask("resultData", { method: "POST", body });
jatos.endStudy = () => location.assign("../end");
jatos.endStudyAndRedirect = (url) => ask("../end").then(() => location.assign(url));
jatos.batchSession = {
  getAll: () => structuredClone(state.data),
  set: (name, value) =>
    new Promise((resolve, reject) => {
      if (channel.readyState !== WebSocket.OPEN) return reject("closed");
      const id = waiting.size;
      waiting.set(id, (isTaken) => (isTaken ? resolve() : reject("another write came first")));
      const patches = [{ op: "add", path: `/${name}`, value }];
      channel.send(JSON.stringify({ action: "SESSION", id, patches, version: state.version, versioning: jatos.batchSessionVersioning }));
    }),
};
