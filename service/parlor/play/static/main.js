// The room: a masthead, and the page that the address names.

import { h, mount, redraw } from "./core/dom.js";
import { askName, player } from "./core/guest.js";
import { listenForKeys } from "./core/keys.js";
import { complain, dialogs, dismiss } from "./core/notices.js";
import { homePage } from "./pages/home.js";
import { invitationPage } from "./pages/invitation.js";
import { matchPage } from "./pages/match.js";
import { setupPage } from "./pages/setup.js";

// A page is an async function of (signal, ...the address's parts). It gives a function that draws
// it, and stops its work when the signal aborts. Invite codes stay in the fragment, out of logs.
const PAGES = new Map([
  ["games", setupPage],
  ["matches", matchPage],
  ["join", invitationPage],
]);

let visit = new AbortController();
let drawPage = () => null;

async function navigate() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [, name, ...parts] = location.hash.split("/");
  document.title = "Parlor";
  drawPage = () => null;
  dismiss();
  redraw();
  const opening = (PAGES.get(name) ?? homePage)(signal, ...parts.map(encodeURIComponent));
  const draw = await opening.catch((problem) => () => deadEnd(problem));
  if (signal.aborted) return;
  drawPage = draw;
  redraw();
  scrollTo(0, 0);
  document.querySelector("main").focus({ preventScroll: true });
}

function deadEnd(problem) {
  const detail = problem.status === 401 ? "That match is private, or does not exist." : null;
  return h(
    "section.paper.narrow",
    h("h1", "The door is shut"),
    h("p", detail ?? problem.message),
    h("a.button", { href: "#/" }, "Back to the parlor"),
  );
}

function masthead() {
  const name = player()?.name;
  return h(
    "header.masthead",
    h("a.brand", { href: "#/" }, "Parlor"),
    h("a", { href: "docs" }, "API"),
    h("button.link", { onclick: askName, title: "Change your name" }, name ?? "Sign the book"),
  );
}

mount(
  document.getElementById("room"),
  () => [masthead(), h("main", { tabindex: -1 }, drawPage()), dialogs()],
  complain,
);
listenForKeys();
addEventListener("hashchange", navigate);
navigate();
