import { useEffect, useEffectEvent, useRef, useState } from "react";
import { setParameters } from "../state/address";
import { problemWith } from "../state/filters";

type Ends = { from: string; to: string };

// As 31 is typed the box passes through the 3rd, which is a whole date too.
const PAUSE_MS = 800;

/** Typed days apply after a pause, or on leaving the boxes. All the changes of one visit to them are one step back. */
export function Days(chosen: Ends) {
  const [draft, setDraft] = useState<Ends>();
  const [isTyping, setTyping] = useState(false);
  const [lastKeyAt, hasStepped] = [useRef(-Infinity), useRef(false)];
  const shown = draft ?? chosen;
  const problem = draft
    ? problemWith(draft.from, draft.to)
    : problemWith(chosen.from || undefined, chosen.to || undefined);

  function apply(days = draft) {
    setTyping(false);
    if (!days || problemWith(days.from, days.to)) return;
    setParameters({ range: "", ...days }, hasStepped.current);
    hasStepped.current = true;
    setDraft(undefined);
  }
  const afterPause = useEffectEvent(apply);
  useEffect(() => {
    const timer = isTyping ? setTimeout(() => afterPause(draft), PAUSE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [draft, isTyping]);
  // Days that are chosen elsewhere end a draft.
  useEffect(() => setDraft(undefined), [chosen.from, chosen.to]);

  const box = (end: keyof Ends, label: string) => (
    <input
      type="date"
      aria-label={label}
      aria-invalid={!isTyping && problem !== undefined}
      max="2099-12-31"
      value={shown[end]}
      onKeyDown={(event) => {
        lastKeyAt.current = event.timeStamp;
        if (event.key === "Enter") apply();
      }}
      onChange={(event) => {
        const days = { ...shown, [end]: event.target.value };
        setDraft(days);
        if (event.timeStamp - lastKeyAt.current < PAUSE_MS) setTyping(true);
        else apply(days);
      }}
    />
  );
  return (
    <fieldset
      className="days"
      aria-label="Days"
      onBlur={(event) => {
        if (event.currentTarget.contains(event.relatedTarget)) return;
        apply();
        hasStepped.current = false;
      }}
    >
      {box("from", "From")}
      <span aria-hidden="true">–</span>
      {box("to", "To")}
      {problem && !isTyping && (
        <span className="bad hint" role="alert">
          {problem}
        </span>
      )}
    </fieldset>
  );
}
