import type { ComponentChildren, JSX } from "preact";
import { Prose } from "./Prose";

/** Something that is wrong for as long as it is shown, and the buttons that answer it. */
export function Banner(props: { text: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="banner" role="alert">
      <span>
        <Prose text={props.text} />
      </span>
      {props.children}
    </div>
  );
}
