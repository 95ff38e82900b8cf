// Tells a screen reader what is new when a live part is replaced: statuses, not every figure.

const STATUSES = ".verdict h2, :is(h1, h2, h3):has(.badge), .teaser h3, [role=alert]";
const MOST = 3;

const statusesOf = (part) => [...part.querySelectorAll(STATUSES)].map((each) => each.textContent.trim());

document.addEventListener("replaced", ({ detail: { shown, fresh } }) => {
  const known = new Set(statusesOf(shown));
  const news = statusesOf(fresh).filter((each) => !known.has(each));
  if (news.length) document.getElementById("spoken").textContent = news.slice(0, MOST).join(". ");
});
