// Keeps a run's page in step with its socket, which sends everything anew after each connection.

const byId = (id) => document.getElementById(id);
const list = byId("findings");
const LONGEST_PAUSE = 5000;
let finished = false;
let pause = 250;

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

// While a run goes on only the pictures change, so that each keeps its size and scroll position.
function repaint(shown, fresh) {
  const [pictures, painted] = [shown, fresh].map((each) => [...each.querySelectorAll("svg")]);
  if (finished || pictures.length !== painted.length) return false;
  pictures.forEach((picture, index) => picture.replaceWith(painted[index]));
  return true;
}

// An unchanged part is left alone, and a changed one keeps open what the reader had opened.
function show(id, html) {
  const fresh = parse(html);
  const shown = byId(id);
  if (!shown) return list.append(fresh);
  if (fresh.dataset.version && fresh.dataset.version === shown.dataset.version) return;
  const opened = [...shown.querySelectorAll("details[open]")].map((each) => each.dataset.key);
  const focused = shown.contains(document.activeElement) && document.activeElement.closest("details");
  if (id === "diagrams" && repaint(shown, fresh)) return;
  shown.replaceWith(fresh);
  for (const details of fresh.querySelectorAll("details[data-key]")) {
    details.open = opened.includes(details.dataset.key);
    if (focused?.dataset?.key === details.dataset.key) details.firstElementChild.focus();
  }
}

function arrange(order) {
  for (const finding of [...list.children]) if (!order.includes(finding.id)) finding.remove();
  order.map(byId).filter(Boolean).forEach((finding, place) => {
    if (list.children[place] !== finding) list.insertBefore(finding, list.children[place]);
  });
}

function apply({ state, parts, findings, order }) {
  finished = state === "finished";
  for (const [id, html] of Object.entries({ ...parts, ...findings })) show(id, html);
  arrange(order);
  byId("run-again")?.toggleAttribute("hidden", !finished);
  if (finished) byId("cancelling")?.remove();
  const news = `${byId("status").querySelector("h2").textContent}. ${byId("status").dataset.counts}`;
  if (byId("announcer").textContent !== news) byId("announcer").textContent = news;
}

function connect() {
  const socket = new WebSocket(location.origin.replace("http", "ws") + list.dataset.socket);
  socket.onmessage = (message) => {
    pause = 250;
    byId("offline").hidden = true;
    apply(JSON.parse(message.data));
  };
  socket.onclose = () => {
    if (finished) return;
    byId("offline").hidden = false;
    setTimeout(connect, pause * (0.5 + Math.random())); // so that pages do not return together
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  };
}

connect();
