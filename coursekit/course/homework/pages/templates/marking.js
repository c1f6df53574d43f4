"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const SHARES = [[0, 1], ...[2, 3, 4].flatMap((n) => Array.from({ length: n }, (_, i) => [i, n]))];

// Each mark has a key of its own, so that two tabs never undo each other's work.
const unstored = new Map();
const prefix = `coursekit ${data.homework} `;
function load(key, otherwise) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(prefix + key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}
function store(key, value) {
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    say("warning", "This browser is not keeping your work. Save to a file before you leave.");
  }
}

const view = { question: "", answer: "", share: 0, hide: false, marker: "", ...load("view", {}) };
view.device ??= Math.random().toString(36).slice(2, 6);
const question = () => data.questions.find((each) => each.id === view.question) ?? data.questions[0];
const answer = () => mine(question()).find((each) => each.id === view.answer) ?? mine(question())[0];
const words = (text) => text.trim().split(/\s+/).join(" ");

// A share goes by id, so that late work moves no answer from one marker to another.
function mine(of) {
  const [part, parts] = SHARES[view.share];
  return of.answers.filter((each) => parseInt(each.id.slice(1, 9), 16) % parts === part);
}

// What was marked here, unless the gradebook has taken it in since.
function draft(of) {
  const own = load(of.id, null);
  const same = (mark) => mark.points === own.points && words(mark.comment) === words(own.comment);
  const covers = (mark) => mark.points === own.points && words(mark.comment).includes(words(own.comment));
  if (!own || own.base >= of.history.length) return own;
  return of.history.slice(own.base).some(own.isSaved ? covers : same) ? null : own;
}
const markOf = (of) => draft(of) ?? of.history.at(-1) ?? { points: null, comment: "", ticks: "" };
const isDone = (of) => markOf(of).points !== null || of.isBlank;
const drafts = () => data.questions.flatMap((q) => q.answers.filter(draft).map((a) => [q, a]));

function change(fields) {
  const of = answer();
  if (!of) return;
  const base = draft(of)?.base ?? of.history.length;
  store(of.id, { ...markOf(of), ...fields, base, time: new Date().toISOString(), isSaved: false });
  showMark();
}

function setTicks(ticked) {
  const sum = ticked.reduce((total, number) => total + question().items[number - 1].points, 0);
  change({ ticks: ticked.join(" "), points: Math.min(+sum.toFixed(4), question().points) });
}
const ticksOf = (of) => markOf(of).ticks.split(" ").map(Number).filter((n) => question().items[n - 1]);
function toggle(number) {
  if (!answer() || !question().items[number - 1]) return;
  const ticked = new Set(ticksOf(answer()));
  ticked.delete(number) || ticked.add(number);
  setTicks([...ticked].sort());
}
const giveFull = () => change({ points: question().points, ticks: question().items.map((_, i) => i + 1).join(" ") });

function typePoints() {
  const text = $("points").value.trim().replace(",", ".");
  const isValid = /^(\d+\.?|\d*\.\d+)?$/.test(text) && +text <= question().points;
  if (isValid) change({ points: text === "" ? null : +text, ticks: "" });
  say("problem", isValid ? "" : `Give a number from 0 to ${question().points}.`);
}

// Comments that the gradebook has more than once start the list.
function bank() {
  const lines = question().answers.flatMap((each) => each.history.at(-1)?.comment.split("\n") ?? []);
  const repeated = lines.filter((line, i) => line.trim() && lines.indexOf(line) !== i);
  return load(`comments ${question().id}`, [...new Set(repeated)]);
}
function setBank(comments) {
  store(`comments ${question().id}`, [...new Set(comments)]);
  showMark();
}
const commentLines = () => markOf(answer()).comment.split("\n").filter((line) => line.trim());
function reuse(text) {
  if (!text || !answer()) return;
  const lines = commentLines();
  change({ comment: (lines.includes(text) ? lines.filter((l) => l !== text) : [...lines, text]).join("\n") });
}

function go(to, of) {
  Object.assign(view, { question: to.id, answer: of?.id ?? "" });
  store("view", view);
  document.activeElement.blur();
  show();
  scrollTo(0, 0);
}
function step(by) {
  const answers = mine(question());
  go(question(), answers[answers.indexOf(answer()) + by] ?? answer());
}
const open = (to) => to && go(to, mine(to).find((each) => !isDone(each)));
const stepQuestion = (by) => open(data.questions[data.questions.indexOf(question()) + by]);
function onward() {
  const answers = mine(question());
  const here = answers.indexOf(answer()) + 1;
  const next = [...answers.slice(here), ...answers.slice(0, here)].find((each) => !isDone(each));
  if (next) return go(question(), next);
  const other = data.questions.find((each) => !mine(each).every(isDone));
  other ? open(other) : ($("status").textContent = "All marked. Save your marks to a file.");
}

function save() {
  const marker = view.marker.trim() || `marker-${view.device}`;
  const cell = (value) => `"${String(value ?? "").replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = [["student", "question", "out_of", "mark", "comment", "id", "ticked", "marker", "saved"]];
  for (const [q, of] of drafts()) {
    const own = draft(of);
    rows.push([label(of), q.id, q.points, own.points, own.comment, `${of.id}-ø${own.base}`, own.ticks, marker, own.time]);
    store(of.id, { ...own, isSaved: true });
  }
  if (rows.length === 1) return void ($("status").textContent = "There are no new marks to save.");
  const text = `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
  const link = make("a", { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })) });
  link.download = `marks-${data.homework}-${marker.replace(/[^\p{L}\d-]+/gu, "_")}.csv`;
  link.click();
  showMark();
  $("status").textContent = `Saved ${rows.length - 1} as ${link.download}.`;
}

// Any HTML here was made safe when the page was written, and the page's policy runs no other script.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
function say(id, text) {
  Object.assign($(id), { textContent: text, hidden: !text });
}
const label = (of) => (view.hide || !of.name ? of.alias : of.name);
const key = (text) => make("kbd", { textContent: text });
const outputs = (numbers) => numbers.map((number) => make("div", { innerHTML: data.cells[number] }));

function show() {
  const [q, of] = [question(), answer()];
  for (const part of ["task", "model", "rest"]) $(part).innerHTML = q[part];
  $("out-of").textContent = `of ${q.points}`;
  $("items").replaceChildren(
    ...q.items.map((item, i) =>
      make("label", {}, make("input", { type: "checkbox", onchange: () => toggle(i + 1) }), key(i + 1),
        make("div", { innerHTML: item.html }), make("strong", { textContent: `+${item.points}` })),
    ),
  );
  const place = `${mine(q).indexOf(of) + 1} of ${mine(q).length}`;
  $("who").textContent = of ? `${label(of)} (${place})` : "None of these answers is in your share.";
  $("answer").innerHTML = of?.html || (of ? "<em>Not answered. This gets 0 unless you mark it.</em>" : "");
  const none = make("p", { className: "quiet", textContent: "No output is saved just above this answer." });
  $("near").replaceChildren(...(of?.near.length ? outputs(of.near) : [none]));
  $("more").hidden = !of?.cells.length;
  $("more").open = false;
  say("notice", of?.notice ?? "");
  say("problem", "");
  showMark();
}

function showMark() {
  $("question").replaceChildren(
    ...data.questions.map((q) => {
      const text = `${q.title} (${mine(q).filter(isDone).length} of ${mine(q).length} done)`;
      return new Option(text, q.id, false, q === question());
    }),
  );
  const unsaved = drafts().filter(([, of]) => !draft(of).isSaved).length;
  $("save").classList.toggle("unsaved", unsaved > 0);
  $("status").textContent = unsaved ? `${unsaved} not yet in a file` : "";
  if (!answer()) return;
  const mark = markOf(answer());
  const ticked = ticksOf(answer());
  $("items").querySelectorAll("input").forEach((box, i) => (box.checked = ticked.includes(i + 1)));
  if (document.activeElement !== $("points")) $("points").value = mark.points ?? "";
  if ($("comment").value !== mark.comment) $("comment").value = mark.comment;
  const forget = (text) => () => setBank(bank().filter((each) => each !== text));
  $("bank").replaceChildren(
    ...bank().map((text, i) =>
      make("li", {},
        make("button", { className: "use", ariaPressed: commentLines().includes(text), onclick: () => reuse(text) },
          ...(i < 9 ? [key(`Shift ${i + 1}`), " "] : []), text),
        make("button", { ariaLabel: `Forget: ${text}`, onclick: forget(text) }, "×")),
    ),
  );
}

const keep = () => answer() && setBank([...bank(), ...commentLines()]);
const KEYS = {
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  Enter: onward,
  "]": () => stepQuestion(1),
  "[": () => stepQuestion(-1),
  c: () => $("comment").focus(),
  m: () => ($("points").focus(), $("points").select()),
  f: giveFull,
  r: keep,
  s: save,
};

function press(event) {
  const at = event.target;
  const isTyping = at.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") return at.blur();
  if (event.key === "Enter" && (at === $("points") || (at === $("comment") && (event.ctrlKey || event.metaKey)))) {
    return $("problem").hidden && onward();
  }
  const isShortcut = event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(event.key));
  if (isTyping || isShortcut || (event.key === "Enter" && at.matches("button, summary, a"))) return;
  // By the key's place, since some keyboards need Shift for digits and others for symbols.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const byDigit = () => (event.shiftKey ? reuse(bank()[digit - 1]) : +digit ? toggle(+digit) : setTicks([]));
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()] ?? (digit && byDigit);
  if (action) {
    event.preventDefault();
    action();
  }
}

function start() {
  $("share").replaceChildren(...SHARES.map(([i, n], k) => new Option(n > 1 ? `share ${i + 1} of ${n}` : "all", k)));
  $("share").value = view.share;
  $("hide").checked = view.hide;
  $("hide-label").hidden = !data.hasNames;
  $("marker").value = view.marker;
  const set = (name, value) => store("view", Object.assign(view, { [name]: value }));
  $("question").onchange = (event) => open(data.questions.find((q) => q.id === event.target.value));
  $("share").onchange = (event) => (set("share", +event.target.value), open(question()));
  $("hide").onchange = (event) => (set("hide", event.target.checked), show());
  $("marker").oninput = (event) => set("marker", event.target.value);
  $("points").oninput = typePoints;
  $("points").onblur = () => (say("problem", ""), setTimeout(() => ($("points").value = answer() ? markOf(answer()).points ?? "" : "")));
  $("comment").oninput = (event) => change({ comment: event.target.value });
  $("more").ontoggle = () => $("all").replaceChildren(...($("more").open ? outputs(answer().cells) : []));
  const buttons = { none: () => setTicks([]), full: giveFull, previous: () => step(-1), next: () => step(1), onward, keep, save };
  for (const [id, action] of Object.entries(buttons)) {
    // After a click, Enter should go on to the next answer and not press the button again.
    $(id).onclick = (event) => (event.detail && event.currentTarget.blur(), action());
  }
  addEventListener("keydown", press);
  addEventListener("storage", showMark);
  addEventListener("beforeunload", (event) => {
    if (unstored.size && drafts().some(([, of]) => !draft(of).isSaved)) event.preventDefault();
  });
  store("view", view);
  $("app").hidden = false;
  view.answer ? show() : open(question());
}

data.questions.length ? start() : ($("empty").hidden = false);
