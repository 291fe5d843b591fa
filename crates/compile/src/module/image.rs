//! Constant C data whose fields are all 64 bits wide, with pointers that the linker fills in.

use cranelift_module::{DataDescription, FuncId, Linkage, Module};
use rustc_hash::FxHashMap;

use super::text;

/// A field of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Word(u64),
    /// The address of this field of the image.
    Pointer(usize),
    Function(FuncId),
}

pub const NULL: Field = Field::Word(0);

/// A number as a field; a negative one in two's complement.
pub fn number(value: impl TryInto<i128>) -> Field {
    Field::Word(value.try_into().unwrap_or_default() as u64)
}

/// A struct, and then all that it points to.
pub struct Image {
    fields: Vec<Field>,
    /// Where each array is, so that equal ones are stored once.
    arrays: FxHashMap<Vec<Field>, usize>,
}

impl Image {
    /// An image with room at its start for a struct of this many fields.
    pub fn new(root: usize) -> Image {
        Image { fields: vec![NULL; root], arrays: FxHashMap::default() }
    }

    /// Fills that room.
    pub fn set_root<const N: usize>(&mut self, root: [Field; N]) {
        self.fields[..N].copy_from_slice(&root);
    }

    /// Stores fields, and gives a pointer to them.
    pub fn array(&mut self, fields: Vec<Field>) -> Field {
        Field::Pointer(*self.arrays.entry(fields).or_insert_with_key(|fields| {
            self.fields.extend(fields);
            self.fields.len() - fields.len()
        }))
    }

    /// Stores structs, and gives a `LIST` of them.
    pub fn list<const N: usize>(&mut self, structs: Vec<[Field; N]>) -> [Field; 2] {
        let count = number(structs.len());
        [self.array(structs.into_flattened()), count]
    }

    pub fn words(&mut self, words: &[u64]) -> [Field; 2] {
        self.list(words.iter().map(|&word| [Field::Word(word)]).collect())
    }

    /// Stores bytes with a zero after them.
    pub fn bytes(&mut self, bytes: &[u8]) -> Field {
        let mut padded = bytes.to_vec();
        padded.resize((bytes.len() + 1).next_multiple_of(8), 0);
        let words = padded.as_chunks().0.iter().map(|&word| Field::Word(u64::from_ne_bytes(word)));
        self.array(words.collect())
    }

    /// Stores a C string.
    pub fn text(&mut self, text: &str) -> Field {
        self.bytes(text.replace('\0', "\u{fffd}").as_bytes())
    }

    /// Adds the image to a module, under a name that only the same library can see.
    pub fn define(self, module: &mut impl Module, name: &str) -> Result<(), String> {
        let id = module.declare_data(name, Linkage::Hidden, false, false).map_err(text)?;
        let word = |field: &Field| if let Field::Word(word) = field { *word } else { 0 };
        let mut data = DataDescription::new();
        data.define(self.fields.iter().flat_map(|field| word(field).to_ne_bytes()).collect());
        data.set_align(64);
        let itself = module.declare_data_in_data(id, &mut data);
        for (offset, field) in (0..).step_by(8).zip(self.fields) {
            match field {
                Field::Word(_) => {}
                Field::Pointer(at) => data.write_data_addr(offset, itself, 8 * at as i64),
                Field::Function(function) => {
                    let function = module.declare_func_in_data(function, &mut data);
                    data.write_function_addr(offset, function);
                }
            }
        }
        module.define_data(id, &data).map_err(text)
    }
}
