import { byId, element } from "./dom.js";

/** Shows whether work is saved, and what the person must decide where it is not. */
export function drawStatus(session) {
  const { outbox, current, settings } = session;
  const entries = [...outbox.entries.values()];
  const outage = (entries.length && outbox.outage) || session.outage;
  const button = (label, onclick) => element("button", { onclick }, label);
  const trouble = (kind, ...parts) => element("p", { class: `notice ${kind}` }, ...parts.flatMap((part) => [part, " "]));
  const troubles = [];

  const kept = outbox.isStored ? gettext("Your work is kept in this browser") : gettext("Keep this page open: your work is only here");
  if (outage === "signed-out") {
    const link = element("a", { href: settings.signIn, target: "_blank" }, gettext("Sign in again"));
    troubles.push(trouble("warning", interpolate(gettext("You are signed out. %s, and is sent once you sign in."), [kept]), link));
  } else if (outage === "offline") {
    troubles.push(trouble("warning", interpolate(gettext("The server cannot be reached. %s, and is sent when it is back."), [kept])));
  } else if (outage) {
    troubles.push(trouble("warning", outage, interpolate(gettext("%s, and is sent when the server can take it."), [kept])));
  }
  for (const entry of entries) {
    const { key, problem, held } = entry;
    const discard = (label) => button(label, () => session.discard(key));
    if (key !== current?.key && (problem || held)) {
      const what = problem ? `${gettext("An earlier reading was not saved.")} ${plainly(problem)}` : gettext("Your changes to an earlier reading are not submitted.");
      troubles.push(trouble(problem ? "error" : "warning", what, button(gettext("Open it"), () => session.open(key)), discard(gettext("Discard"))));
    } else if (problem?.theirs) {
      const keep = button(gettext("Keep this version"), () => session.overwrite(key));
      troubles.push(trouble("error", problem.message, gettext("What you see here is not saved yet."), keep, discard(gettext("Load the other version"))));
    } else if (problem) {
      troubles.push(trouble("error", gettext("Not saved."), plainly(problem, entry.work, session.bench.editor.text)));
    }
  }
  // Redrawing unchanged notices would take a button from under the pointer, and read them aloud again.
  const root = byId("troubles");
  const drawn = `${current?.key} ${troubles.map((notice) => notice.textContent)}`;
  if (root.dataset.drawn !== drawn) root.replaceChildren(...troubles);
  root.dataset.drawn = drawn;

  const { done, left } = settings.progress;
  byId("own-progress").textContent = left === null || !current
    ? interpolate(gettext("%s done"), [done])
    : interpolate(gettext("%s done, about %s left"), [done, Math.max(left, 1)]);

  const status = byId("save-status");
  const isStuck = entries.some(({ problem }) => problem) || (entries.length > 0 && Boolean(outage));
  status.className = isStuck ? "unsaved" : "quiet";
  if (isStuck) status.textContent = gettext("Not saved");
  else if (entries.some(({ held }) => !held)) status.textContent = gettext("Saving…");
  else status.textContent = entries.length ? gettext("Changes not submitted") : gettext("All saved");
}

/** The server's refusal, with its path to the field put into words. */
function plainly({ message }, work, text) {
  const [path = "", index] = /^opinions\[(\d+)\]\S*: /.exec(message) ?? [];
  const target = work?.opinions?.[index]?.target;
  const which = target ? interpolate(gettext("The opinion on “%s”: "), [text.slice(target)]) : "";
  return path ? `${which}${message.slice(path.length)}.` : message;
}
