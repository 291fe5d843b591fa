import { render } from "preact";
import "./base.css";
import "./board/board.css";
import "./gallery/gallery.css";
import "./play/play.css";
import "./rules/rules.css";
import "./blocks/blocks.css";
import "./tree/tree.css";
import { App } from "./App";
import { begin } from "./state/session";
import { attempt } from "./state/tasks";

render(<App />, document.getElementById("studio") ?? document.body);
attempt(begin());
