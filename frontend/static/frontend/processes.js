// Isolated cases take milliseconds, so what they reached is painted at a pace that the eye can follow.

const STEP = 90;
const LONGEST = 2500;
const painted = new Set();
const keyOf = ({ dataset }) => dataset.activity ?? dataset.branch;

function reveal() {
  const fresh = [...document.querySelectorAll(".process [data-step]")].filter((each) => !painted.has(keyOf(each)));
  fresh.sort((one, other) => one.dataset.step - other.dataset.step);
  const step = Math.min(STEP, LONGEST / fresh.length);
  fresh.forEach((group, index) => {
    painted.add(keyOf(group));
    group.animate([{ filter: "grayscale(1)", opacity: 0.45 }, {}], { delay: index * step, duration: 250, fill: "backwards" });
  });
}

const canvas = document.getElementById("canvas");
if (canvas && matchMedia("(prefers-reduced-motion: no-preference)").matches) {
  new MutationObserver(reveal).observe(canvas.parentElement, { childList: true });
  reveal();
}
