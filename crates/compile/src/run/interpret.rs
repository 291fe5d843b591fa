//! Runs the word IR directly. It is the portable back end, and checks every address.

use super::{Call, Failed};
use crate::flow::{Address, Exit, FunctionId, Inst, Value};
use crate::words::{Op, Program};

/// A pointer is an area in its high half and a word of that area in its low half.
const SOURCE: u64 = 0;
const TARGET: u64 = 1 << 32;
const STACK: u64 = 2 << 32;

/// Runs an entry, which takes the source, the target and one word, and returns one word.
pub fn run(program: &Program, entry: FunctionId, call: Call<'_>) -> Result<u64, Failed> {
    let args = [SOURCE, TARGET, call.argument];
    let steps_left = call.host.budget;
    let mut machine = Machine { program, call, steps_left, stack: Vec::new() };
    Ok(machine.call(entry, &args)?[0])
}

struct Machine<'a> {
    program: &'a Program,
    call: Call<'a>,
    steps_left: u64,
    stack: Vec<u64>,
}

impl Machine<'_> {
    fn call(&mut self, function: FunctionId, args: &[u64]) -> Result<Vec<u64>, Failed> {
        let stack_size = self.stack.len();
        let results = crate::deep(|| self.execute(function, args));
        self.stack.truncate(stack_size);
        results
    }

    fn execute(&mut self, function: FunctionId, args: &[u64]) -> Result<Vec<u64>, Failed> {
        let routine = &self.program.routines[function];
        let mut slots = Vec::new();
        for size in &routine.function.slots {
            slots.push(STACK | self.stack.len() as u64);
            self.stack.resize(self.stack.len() + size, 0);
        }
        let constant = |op: &Op| if let Op::Const(word) = op { *word } else { 0 };
        let mut words: Vec<u64> = routine.ops.iter().map(constant).collect();
        let (mut block, mut args) = (&routine.function.blocks[0], args.to_vec());
        loop {
            block.params.iter().zip(&args).for_each(|(param, &arg)| words[param.index()] = arg);
            for inst in &block.insts {
                if let Inst::Compute(to) = inst {
                    let get = |value: Value| words[value.index()];
                    words[to.index()] = match routine.ops[to.index()] {
                        Op::Const(_) | Op::Given => get(*to),
                        Op::Unary(op, a) => op.apply(get(a)),
                        Op::Binary(op, a, b) => op.apply(get(a), get(b)),
                        Op::Select(test, a, b) => get(if get(test) != 0 { a } else { b }),
                        Op::Table(at, from) => {
                            self.program.tables[get(at) as usize + from as usize]
                        }
                        Op::Slot(slot) => slots[slot as usize],
                    };
                } else {
                    self.perform(inst, &mut words)?;
                }
            }
            let edge = match &block.exit {
                Exit::Jump(edge) => edge,
                Exit::Branch(test, edges) => &edges[usize::from(words[test.index()] == 0)],
                Exit::Return(values) => return Ok(read(&words, values).collect()),
                Exit::Fault(site) => return Err(Failed(*site)),
            };
            args.clear();
            args.extend(read(&words, &edge.args));
            block = &routine.function.blocks[edge.to];
        }
    }

    fn perform(&mut self, inst: &Inst, words: &mut [u64]) -> Result<(), Failed> {
        match inst {
            Inst::Compute(_) => unreachable!("pure values are computed in the main loop"),
            Inst::Load(to, address) => {
                words[to.index()] = match locate(words, address) {
                    (SOURCE, at) => self.call.source[at],
                    (TARGET, at) => self.call.target[at],
                    (_, at) => self.stack[at],
                }
            }
            Inst::Store(address, value) => match locate(words, address) {
                (SOURCE, _) => unreachable!("the source is never written"),
                (TARGET, at) => self.call.target[at] = words[value.index()],
                (_, at) => self.stack[at] = words[value.index()],
            },
            Inst::Check(fails, site) if words[fails.index()] != 0 => return Err(Failed(*site)),
            Inst::Check(..) => {}
            Inst::Charge(steps, site) => {
                let left = self.steps_left.checked_sub((*steps).into());
                self.steps_left = left.ok_or(Failed(*site))?;
            }
            Inst::Refill => self.steps_left = self.call.host.budget,
            Inst::Call { function, args, results } => {
                let returned = self.call(*function, &read(words, args).collect::<Vec<_>>())?;
                results.iter().zip(returned).for_each(|(to, word)| words[to.index()] = word);
            }
            Inst::Host { service, arg, result } => {
                words[result.index()] = self.call.host.serve(*service, words[arg.index()]);
            }
        }
        Ok(())
    }
}

fn read(words: &[u64], values: &[Value]) -> impl Iterator<Item = u64> {
    values.iter().map(|value| words[value.index()])
}

/// The area that an address lies in, and the word there.
fn locate(words: &[u64], address: &Address) -> (u64, usize) {
    let base = words[address.base.index()];
    let index = address.index.map_or(0, |index| words[index.index()] as usize);
    (base >> 32 << 32, base as u32 as usize + index + address.offset)
}
