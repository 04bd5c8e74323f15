// The visitor's name. It is asked for only when they sit down.

import { player, remember, request } from "./api.js";
import { h } from "./dom.js";
import { ask } from "./notices.js";

export { player };

/** Whether there is a guest, once they have had the chance to become one. */
export async function signedIn() {
  if (!player()) await askName();
  return Boolean(player());
}

export function askName() {
  const box = { name: "name", value: player()?.name, required: true, maxlength: 40 };
  return ask({
    title: "The visitors' book",
    body: h("label.field", "Your name", h("input", { ...box, autocomplete: "nickname" })),
    yes: "Sign",
    async accept(form) {
      const [known, body] = [player(), { name: form.get("name").trim() }];
      if (known) remember({ ...known, ...(await request("PATCH", "me", body)) });
      else remember(await request("POST", "players", body));
    },
  });
}
