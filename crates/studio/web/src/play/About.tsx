import type { JSX } from "preact";
import type { GameOption } from "../server/types";
import { game } from "../state/game";
import { setOptions } from "../state/open";
import { attempt } from "../state/tasks";

function Option({ name, value, range }: GameOption): JSX.Element {
  const isSwitch = value === "true" || value === "false";
  const onChange = ({ currentTarget: box }: { currentTarget: HTMLInputElement }) => {
    const changed = setOptions({ [name]: isSwitch ? String(box.checked) : box.value });
    changed.catch(() => ([box.value, box.checked] = [value, value === "true"]));
    attempt(changed);
  };
  return (
    <label class="field">
      <span>
        {name.replaceAll("_", " ")} <small>{range?.join(" to ")}</small>
      </span>
      {isSwitch ? (
        <input type="checkbox" role="switch" checked={value === "true"} onChange={onChange} />
      ) : (
        <input size={5} value={value} onChange={onChange} />
      )}
    </label>
  );
}

/** The rules in words, and the game's options. */
export function About(): JSX.Element | null {
  const { about = "", options = [] } = game.value ?? {};
  if (!about && options.length === 0) return null;
  return (
    <section class="panel about">
      <h2>How to play</h2>
      <p>{about}</p>
      {options.map((option) => (
        <Option key={option.name} {...option} />
      ))}
    </section>
  );
}
