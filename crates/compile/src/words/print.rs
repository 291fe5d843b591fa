use std::fmt::{self, Display, Formatter};

use super::{Op, Routine};
use crate::flow::{Address, Edge, Exit, Inst, Value};

impl Routine {
    fn name(&self, value: Value) -> String {
        match self.ops[value.index()] {
            Op::Const(word) if (word as i64).unsigned_abs() < 1000 => (word as i64).to_string(),
            Op::Const(word) => format!("{word:#x}"),
            _ => format!("v{}", value.0),
        }
    }

    fn names(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.name(value)).collect::<Vec<_>>().join(", ")
    }

    fn address(&self, address: Address) -> String {
        let index = address.index.map_or(String::new(), |at| format!("{} + ", self.name(at)));
        format!("{}[{index}{}]", self.name(address.base), address.offset)
    }

    fn edge(&self, edge: &Edge) -> String {
        format!("b{}({})", edge.to, self.names(&edge.args))
    }

    fn op(&self, op: Op) -> String {
        let name = match op {
            Op::Unary(op, _) => format!("{op:?}"),
            Op::Binary(op, ..) => format!("{op:?}"),
            Op::Select(..) => "select".into(),
            Op::Table(_, offset) => format!("table@{offset}"),
            Op::Slot(_) | Op::Const(_) | Op::Given => format!("{op:?}"),
        };
        format!("{} {}", name.to_lowercase(), self.names(&op.operands().collect::<Vec<_>>()))
    }

    fn inst(&self, inst: &Inst) -> String {
        match inst {
            Inst::Compute(to) => format!("{} = {}", self.name(*to), self.op(self.ops[to.index()])),
            Inst::Load(to, from) => format!("{} = {}", self.name(*to), self.address(*from)),
            Inst::Store(to, value) => format!("{} = {}", self.address(*to), self.name(*value)),
            Inst::Check(fails, site) => format!("fault #{site} if {}", self.name(*fails)),
            Inst::Charge(steps, _) => format!("charge {steps}"),
            Inst::Refill => "refill".into(),
            Inst::Call { function, args, results } => {
                format!("({}) = call f{function}({})", self.names(results), self.names(args))
            }
            Inst::Host { service, arg, result } => {
                format!("{} = history {service:?} {}", self.name(*result), self.name(*arg))
            }
        }
    }
}

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "fn {}", self.function.name)?;
        for (id, block) in self.function.blocks.iter().enumerate() {
            let looping = if block.is_loop { " loop" } else { "" };
            let cold = if block.cold { " cold" } else { "" };
            writeln!(f, "b{id}({}):{looping}{cold}", self.names(&block.params))?;
            for inst in &block.insts {
                writeln!(f, "  {}", self.inst(inst))?;
            }
            match &block.exit {
                Exit::Jump(edge) => writeln!(f, "  jump {}", self.edge(edge))?,
                Exit::Branch(test, [yes, no]) => {
                    let test = self.name(*test);
                    writeln!(f, "  if {test} then {} else {}", self.edge(yes), self.edge(no))?;
                }
                Exit::Return(values) => writeln!(f, "  return {}", self.names(values))?,
                Exit::Fault(site) => writeln!(f, "  fault #{site}")?,
            }
        }
        Ok(())
    }
}
