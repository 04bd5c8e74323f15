// Where an invite link leads. Nobody is seated until they accept.

import { get, player, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { signedIn } from "../core/guest.js";

export function inviteLink({ id, invite_code }) {
  return new URL(`#/join/${id}/${invite_code}`, location).href;
}

export async function invitationPage(signal, id, invite_code) {
  const enter = () => location.replace(`#/matches/${id}`);
  const known = player() && (await get(`matches/${id}`).catch(() => null));
  if (known?.you != null && !signal.aborted) enter();

  async function accept() {
    if (!(await signedIn())) return;
    await post(`matches/${id}/seats`, { invite_code });
    enter();
  }
  return () =>
    h(
      "section.paper.narrow",
      h("h1", "An invitation"),
      h("p", "The pleasure of your company is requested at the table."),
      h("button.button.primary", { onclick: accept }, "Take a seat"),
    );
}
