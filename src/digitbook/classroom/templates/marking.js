// A marker's work stays in this browser, under their name, until they download it.
const byId = (id) => document.getElementById(id);
const { token, assignment } = byId("bar").dataset;
const sections = [...document.querySelectorAll("section")];
const articles = [...document.querySelectorAll("article")];
const settings = ["marker", "question", "share", "shares"];
let marks = {};
let isDownloaded = true;

const marker = () => byId("marker").value.trim();
const questionOf = (article) => article.closest("section").dataset;
const keyOf = (article) => JSON.stringify([questionOf(article).task, article.dataset.student]);
const boxesOf = (article) => article.querySelectorAll(".points, textarea");

// A browser may refuse to store anything. The marks then last as long as the page.
function remember(name, value) {
  try { localStorage.setItem(`${token} ${name}`, JSON.stringify(value)); } catch {}
}

function recall(name) {
  try { return JSON.parse(localStorage.getItem(`${token} ${name}`)); } catch { return null; }
}

function loadMarks() {
  // Mending a slip in your name must not hide the marks that you gave under it.
  const stored = recall(`marks of ${marker()}`);
  const isRenamed = !stored && !isDownloaded;
  marks = isRenamed ? marks : stored ?? {};
  if (isRenamed) remember(`marks of ${marker()}`, marks);
  for (const article of articles) {
    const [points, comment] = boxesOf(article);
    const mark = marks[keyOf(article)];
    [points.value, comment.value] = [mark?.points ?? "", mark?.comment ?? ""];
  }
}

function record(article) {
  const [points, comment] = [...boxesOf(article)].map((box) => box.value.trim());
  const { student, basis } = article.dataset;
  const { task } = questionOf(article);
  marks = { ...marks, ...recall(`marks of ${marker()}`) }; // another tab may have added some
  marks[keyOf(article)] = { student, task, points, comment, basis, time: Date.now() / 1000 };
  remember(`marks of ${marker()}`, marks);
  isDownloaded = false;
  show();
}

function show() {
  const shares = Math.max(1, Math.floor(byId("shares").value));
  const share = Math.min(Math.max(1, Math.floor(byId("share").value)), shares) - 1;
  sections.forEach((section, n) => (section.hidden = n !== Number(byId("question").value)));
  let [done, total] = [0, 0];
  for (const article of articles) {
    const [points] = boxesOf(article);
    const mark = marks[keyOf(article)];
    const most = Number(questionOf(article).most);
    const typed = points.value.trim().replace(",", ".");
    const isValid = /^(\d+\.?\d*|\.\d+|)$/.test(typed) && Number(typed) <= most;
    const isStale = Boolean(mark?.points) && mark.basis !== article.dataset.basis;
    points.setCustomValidity(isValid ? "" : `Give a number from 0 to ${most}.`);
    article.querySelector(".confirm").hidden = !isStale;
    article.querySelector("fieldset").disabled = !marker();
    article.hidden = article.dataset.seat % shares !== share;
    if (!article.hidden && !article.closest("section").hidden) {
      total += 1;
      done += (typed && isValid && !isStale) || "marked" in article.dataset ? 1 : 0;
    }
  }
  byId("download").disabled = !marker();
  byId("progress").textContent = marker()
    ? `${done} of ${total} marked${isDownloaded ? "" : "; not yet downloaded"}`
    : "Type your name to begin.";
}

function download() {
  const wrong = document.querySelector(".points:invalid");
  if (wrong) {
    byId("question").value = sections.indexOf(wrong.closest("section"));
    show();
    wrong.closest("article").hidden = false;
    return wrong.reportValidity();
  }
  const file = { assignment, token, by: marker(), marks: Object.values(marks) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = `marks-${assignment}-${marker()}.json`;
  link.click();
  isDownloaded = true;
  show();
}

for (const id of settings) {
  byId(id).value = recall(id) ?? byId(id).value;
  byId(id).addEventListener("input", () => {
    remember(id, byId(id).value);
    if (id === "marker") loadMarks();
    show();
  });
}
for (const article of articles) {
  article.addEventListener("input", () => record(article));
  article.querySelector(".confirm").addEventListener("click", () => record(article));
}
byId("download").addEventListener("click", download);
addEventListener("beforeunload", (event) => isDownloaded || event.preventDefault());
loadMarks();
show();
