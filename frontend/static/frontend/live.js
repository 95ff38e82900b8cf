// Keeps each part marked `data-live` up to date. The socket names a topic that has changed, and
// the part is fetched anew, from its `data-live-url` or else from this page's own address.

const LONGEST_PAUSE = 5000;
const LOOK_EVERY = 15000; // in case an announcement was lost
const REST = 200; // between two fetches, however fast the announcements come

const parts = () => [...document.querySelectorAll("[data-live]")];
const ticketsOf = (part) => part.dataset.live.split(" ");
const sourceOf = (part) => part.dataset.liveUrl ?? location.href;
// The token against forgery is masked anew on every fetch, and tickets are renewed.
const contentOf = (part) =>
  part.outerHTML.replaceAll(/"csrfmiddlewaretoken" value="\w*"| data-live="[^"]*"/g, "");
const served = new WeakMap(parts().map((part) => [part, contentOf(part)]));
const stale = new Set();
let socket;
let fetching = false;
let pause = 250;

function isTouched(field) {
  if (field.options) {
    return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
  }
  const isTicked = field.type === "checkbox" || field.type === "radio";
  return isTicked ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

const isInUse = (part) =>
  part.querySelector(":popover-open, :is(input, textarea, select):focus") ||
  [...part.querySelectorAll("input, textarea, select")].some(isTouched);

// What the reader has opened stays open, and a part that they are filling in is left alone.
function replace(shown, fresh) {
  if (fresh.dataset.live) shown.dataset.live = fresh.dataset.live;
  if (served.get(shown) === contentOf(fresh) || isInUse(shown)) return;
  served.set(fresh, contentOf(fresh));
  for (const details of shown.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${CSS.escape(details.id)}`)?.toggleAttribute("open", details.open);
  }
  const focused = shown.contains(document.activeElement) && document.activeElement.id;
  shown.replaceWith(fresh);
  document.dispatchEvent(new CustomEvent("replaced", { detail: { shown, fresh } }));
  if (focused) document.getElementById(focused)?.focus();
}

async function fetchParts(source) {
  const answer = await fetch(source, { headers: { "Audition-Live": "1" } });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of parts().filter((each) => sourceOf(each) === source)) {
    const fresh = page.getElementById(part.id);
    if (fresh && part.isConnected) replace(part, fresh);
    // The page is no longer the reader's to see, so there is nothing more to listen for.
    else if (answer.redirected || answer.status === 404) delete part.dataset.live;
  }
}

async function refresh(changed) {
  for (const part of changed) stale.add(sourceOf(part));
  if (fetching || document.hidden) return; // a page that nobody sees catches up when it is shown
  fetching = true;
  for (const source of stale) {
    stale.delete(source);
    await fetchParts(source).catch(() => {}); // the portal is away, and the next look may find it
    await new Promise((resume) => setTimeout(resume, REST));
  }
  fetching = false;
  if (socket.url !== address()) socket.close(); // the new parts have other topics
}

function address() {
  const tickets = [...new Set(parts().flatMap(ticketsOf))].map((each) => ["ticket", each]);
  return `${location.origin.replace("http", "ws")}/ws/live/?${new URLSearchParams(tickets)}`;
}

function connect() {
  if (!parts().length) return;
  socket = new WebSocket(address());
  let wasRefused = true; // then its tickets may have run out
  socket.onopen = () => {
    wasRefused = false;
    pause = 250;
    refresh(parts());
  };
  socket.onmessage = ({ data }) =>
    refresh(parts().filter((part) => ticketsOf(part).some((each) => each.startsWith(`${data}:`))));
  socket.onclose = () => {
    const wait = pause * (0.5 + Math.random()); // or all pages would return at the same instant
    setTimeout(() => (wasRefused ? refresh(parts()).then(connect) : connect()), wait);
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  };
}

connect();
document.addEventListener("visibilitychange", () => socket && refresh([]));
setInterval(() => document.hidden || !socket || refresh(parts()), LOOK_EVERY);
