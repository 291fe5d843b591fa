//! Operations on 64-bit words, and their one definition: constant folding and the interpreter
//! both use it. Every operation gives a result for every input.

/// An operation on one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Count,
    /// 64 for zero.
    TrailingZeros,
    /// 64 for zero.
    LeadingZeros,
    /// The low 32 bits, with their sign.
    Narrow,
}

impl Unary {
    pub fn apply(self, a: u64) -> u64 {
        match self {
            Unary::Count => a.count_ones().into(),
            Unary::TrailingZeros => a.trailing_zeros().into(),
            Unary::LeadingZeros => a.leading_zeros().into(),
            Unary::Narrow => a as i32 as u64,
        }
    }
}

/// An operation on two words. Arithmetic wraps, shifts count modulo 64, and tests give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// The high half of the unsigned product.
    MulHigh,
    /// [`plyground_core::mix`].
    Mix,
    /// Unsigned; a divisor of zero counts as one.
    Div,
    And,
    /// `a & !b`.
    AndNot,
    Or,
    Xor,
    Shl,
    Shr,
    /// Shifts right, keeping the sign.
    Sar,
    Rotate,
    Eq,
    Ne,
    /// Signed.
    Less,
    /// Signed.
    AtMost,
    /// Unsigned less.
    Below,
    /// Signed.
    Min,
    /// Signed.
    Max,
    /// The set bit of `a` that has `b` set bits below it. Where there is none, back ends differ.
    NthBit,
}

impl Binary {
    #[inline]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        let (signed_a, signed_b) = (a as i64, b as i64);
        match self {
            Binary::Add => a.wrapping_add(b),
            Binary::Sub => a.wrapping_sub(b),
            Binary::Mul => a.wrapping_mul(b),
            Binary::MulHigh => ((u128::from(a) * u128::from(b)) >> 64) as u64,
            Binary::Mix => plyground_core::mix(a, b),
            Binary::Div => a / b.max(1),
            Binary::And => a & b,
            Binary::AndNot => a & !b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::Shl => a.wrapping_shl(b as u32),
            Binary::Shr => a.wrapping_shr(b as u32),
            Binary::Sar => signed_a.wrapping_shr(b as u32) as u64,
            Binary::Rotate => a.rotate_left(b as u32),
            Binary::Eq => (a == b).into(),
            Binary::Ne => (a != b).into(),
            Binary::Less => (signed_a < signed_b).into(),
            Binary::AtMost => (signed_a <= signed_b).into(),
            Binary::Below => (a < b).into(),
            Binary::Min => signed_a.min(signed_b) as u64,
            Binary::Max => signed_a.max(signed_b) as u64,
            Binary::NthBit => nth_bit(a, b),
        }
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | MulHigh | Mix | And | Or | Xor | Eq | Ne | Min | Max)
    }

    pub fn is_test(self) -> bool {
        use Binary::*;
        matches!(self, Eq | Ne | Less | AtMost | Below)
    }
}

/// [`Binary::NthBit`] for any processor, without branches: finds the byte by running totals of the
/// bytes' counts, and then the bit in a table.
#[inline]
pub fn nth_bit(word: u64, n: u64) -> u64 {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    static IN_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut byte) = ([[0; 8]; 256], 0);
        while byte < 256 {
            let (mut rest, mut n) = (byte as u8, 0);
            while n < 8 {
                table[byte][n] = rest & rest.wrapping_neg();
                rest &= rest.wrapping_sub(1);
                n += 1;
            }
            byte += 1;
        }
        table
    };
    let n = n % 64;
    let pairs = word - ((word >> 1) & (0x55 * BYTES));
    let nibbles = (pairs & (0x33 * BYTES)) + ((pairs >> 2) & (0x33 * BYTES));
    let totals = ((nibbles + (nibbles >> 4)) & (0x0f * BYTES)).wrapping_mul(BYTES);
    let passed = ((((n | 0x80) * BYTES) - totals) >> 7) & BYTES;
    let shift = (passed.wrapping_mul(BYTES) >> 56) * 8 % 64;
    let rank = n.wrapping_sub((totals << 8) >> shift & 0xff) % 8;
    u64::from(IN_BYTE[(word >> shift & 0xff) as usize][rank as usize]) << shift
}

#[cfg(test)]
mod tests {
    use plyground_core::Rng;

    #[test]
    fn nth_bit_matches_counting() {
        let mut rng = Rng::new(1);
        let random = (0..2000).map(|_| rng.word() & (rng.word() | rng.word()) >> rng.below(40));
        for word in random.chain([1, 1 << 63, u64::MAX]) {
            let bits = (0..64).map(|at| 1u64 << at).filter(|bit| word & bit != 0);
            for (n, bit) in bits.enumerate() {
                assert_eq!(super::nth_bit(word, n as u64), bit, "bit {n} of {word:#x}");
            }
        }
    }
}
