// The mistakes in the text: those that stop it compiling, and those that random games show.

import { computed, signal } from "@preact/signals";
import { call, pause } from "../server/call";
import type { Findings, Problem, Rules } from "../server/types";
import { game, refusal, rules } from "../state/game";
import { text } from "../state/work";

const TRY_AFTER = 700;

export interface Finding extends Problem {
  severity: "error" | "warning";
}

const tried = signal<{ rules: Rules; findings: Findings } | null>(null);

export async function tryOut(stop: AbortSignal): Promise<void> {
  const good = game.value?.rules;
  if (!good || good !== rules.value || good === tried.peek()?.rules) return;
  await pause(TRY_AFTER, stop);
  tried.value = { rules: good, findings: await call("trial", { rules: good }, stop) };
}

function listed({ problems, warnings }: Findings): Finding[] {
  return [
    ...problems.map((it): Finding => ({ ...it, severity: "error" })),
    ...warnings.map((it): Finding => ({ ...it, severity: "warning" })),
  ];
}

/** Null while the text is newer than what is known of it. */
export const findings = computed((): Finding[] | null => {
  const [wanted, good] = [rules.value, game.value];
  if (wanted?.kind === "text" ? wanted.text !== text.value : good?.text !== text.value) return null;
  if (refusal.value?.rules === wanted) {
    const { message, problems, warnings } = refusal.value.failure;
    return listed({
      problems: problems[0] ? problems : [{ line: null, column: null, message }],
      warnings,
    });
  }
  if (good?.rules !== wanted) return null;
  const { problems = [], warnings = [] } =
    tried.value?.rules === wanted ? tried.value.findings : {};
  return listed({ problems, warnings: [...good.warnings, ...warnings] });
});
