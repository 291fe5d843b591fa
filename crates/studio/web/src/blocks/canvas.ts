// The Blockly workspace: how it looks, and where its stacks lie.

import * as Blockly from "blockly/core";
import type { BlockSvg, utils, WorkspaceSvg } from "blockly/core";
import * as english from "blockly/msg/en";
import { defineBlocks, dress } from "./define";
import { quietly } from "./follow";
import { Fitting } from "./kinds";
import { registerRenderer } from "./renderer";
import { Scope } from "./scope";
import { COLOURS } from "./table";
import { fillDrawers, READY, TOOLBOX } from "./toolbox";

const SCALE = 0.72;
const GAP = 28;
const FAR = 100_000;

/** A drawer keeps its size when the workspace is zoomed. */
class Drawer extends Blockly.VerticalFlyout {
  override getFlyoutScale(): number {
    const open = this.targetWorkspace.getToolbox()?.getSelectedItem();
    return open?.getId() === READY ? 0.55 : SCALE;
  }

  /** Blockly starts dragging a block before it has a shape, so its plugs would be in its corner. */
  override createBlock(offered: BlockSvg): BlockSvg {
    const block = super.createBlock(offered);
    // Near other blocks, it would be pushed out from under the pointer as it takes shape.
    quietly(() => {
      block.moveBy(-FAR, 0);
      dress(block.getDescendants(false), new Scope(block.workspace));
      Blockly.renderManagement.triggerQueuedRenders();
      block.moveBy(FAR, 0);
    });
    return block;
  }

  override show(items: utils.toolbox.FlyoutDefinition | string): void {
    super.show(items);
    const workspace = this.getWorkspace();
    dress(workspace.getAllBlocks(false), new Scope(workspace));
    Blockly.renderManagement.triggerQueuedRenders();
    this.reflow();
  }
}

const theme = Blockly.Theme.defineTheme("plyground", {
  name: "plyground",
  blockStyles: Object.fromEntries(
    Object.entries(COLOURS).map(([name, colourPrimary]) => {
      const darker = (by: number) => Blockly.utils.colour.blend("#000", colourPrimary, by) ?? "";
      return [name, { colourPrimary, colourSecondary: darker(0.16), colourTertiary: darker(0.3) }];
    }),
  ),
  fontStyle: { family: "system-ui, sans-serif", weight: "500", size: 13 },
  componentStyles: {
    workspaceBackgroundColour: "var(--panel)",
    toolboxBackgroundColour: "var(--page)",
    toolboxForegroundColour: "var(--ink)",
    flyoutBackgroundColour: "var(--sunk)",
    flyoutForegroundColour: "var(--ink)",
    flyoutOpacity: 1,
    scrollbarColour: "var(--soft)",
    scrollbarOpacity: 0.4,
  },
});

export function inject(host: Element): WorkspaceSvg {
  Blockly.setLocale(english as unknown as Record<string, string>);
  defineBlocks();
  for (const item of ["blockInline", "blockHelp", "cleanWorkspace", "workspaceDelete"])
    Blockly.ContextMenuRegistry.registry.unregister(item);
  const workspace = Blockly.inject(host, {
    renderer: registerRenderer(),
    rendererOverrides: { MAX_DYNAMIC_CONNECTION_SHAPE_WIDTH: 22 },
    theme,
    media: "/",
    sounds: false,
    toolbox: TOOLBOX,
    plugins: { connectionChecker: Fitting, flyoutsVerticalToolbox: Drawer },
    ...{ comments: true, collapse: false, disable: false, trashcan: true, modalInputs: false },
    move: { scrollbars: true, drag: true, wheel: true },
    zoom: {
      controls: true,
      wheel: true,
      pinch: true,
      startScale: SCALE,
      minScale: 0.2,
      maxScale: 1.6,
    },
  });
  fillDrawers(workspace);
  // The toolbox shuts only its own drawers, not what a search has found.
  const found = {
    id: "found",
    autoHide: (onlyPopups: boolean) => onlyPopups || workspace.getFlyout()?.hide(),
  };
  workspace.getComponentManager().addComponent({
    component: found,
    capabilities: [Blockly.ComponentManager.Capability.AUTOHIDEABLE],
    weight: 2,
  });
  new ResizeObserver(() => host.clientWidth && Blockly.svgResize(workspace)).observe(host);
  return workspace;
}

/** The stacks in the order of the text: from the top down. */
export function stacksOf(workspace: WorkspaceSvg): BlockSvg[] {
  const y = (top: BlockSvg) => top.getRelativeToSurfaceXY().y;
  return workspace.getTopBlocks(false).sort((one, other) => y(one) - y(other));
}

/** Puts stacks in one column. */
export function lineUp(stacks: BlockSvg[]): void {
  let y = GAP;
  for (const top of stacks) {
    top.moveTo(new Blockly.utils.Coordinate(GAP, y));
    y += top.getHeightWidth().height + GAP;
  }
}

/** Pushes down each stack that the one above has grown into. */
export function makeRoom(workspace: WorkspaceSvg): void {
  const above: utils.Rect[] = [];
  for (const top of stacksOf(workspace)) {
    for (const other of above) {
      const own = top.getBoundingRectangle();
      if (own.intersects(other)) quietly(() => top.moveBy(0, other.bottom + GAP - own.top));
    }
    above.push(top.getBoundingRectangle());
  }
}
