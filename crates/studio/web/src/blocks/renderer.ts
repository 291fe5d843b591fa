// Blockly's `zelos` renderer, with a notch of their own for blocks that stand by themselves.

import { blockRendering, zelos, type RenderedConnection } from "blockly/core";

class Shapes extends zelos.ConstantProvider {
  override shapeFor(connection: RenderedConnection) {
    const shape = super.shapeFor(connection);
    if (!connection.getCheck()?.includes("declaration")) return shape;
    const [side, depth] = [this.NOTCH_WIDTH / 2 - this.NOTCH_HEIGHT, this.NOTCH_HEIGHT];
    const path = (way: number) =>
      ` h ${way * side} l ${way * depth},${depth} l ${way * depth},${-depth} h ${way * side} `;
    return { ...shape, pathLeft: path(1), pathRight: path(-1) };
  }
}

class Renderer extends zelos.Renderer {
  protected override makeConstants_(): zelos.ConstantProvider {
    return new Shapes();
  }
}

export function registerRenderer(): string {
  blockRendering.unregister("zelos");
  blockRendering.register("zelos", Renderer);
  return "zelos";
}
