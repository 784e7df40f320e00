//! The shuffle of Java's `Collections.shuffle(list, new Random(seed))`, so that a seed names the
//! same deal here as in a student's program.

use super::card::{Card, PACK};

/// The pack for a seed, in the order in which it is dealt.
pub(super) fn shuffled(seed: i64) -> [Card; PACK] {
    let mut random = JavaRandom::new(seed);
    let mut pack = Card::pack();
    for last in (1..PACK).rev() {
        pack.swap(last, random.below(last as u32 + 1) as usize);
    }
    pack
}

/// `java.util.Random`, whose algorithm is part of its specification.
struct JavaRandom(u64);

impl JavaRandom {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const MASK: u64 = (1 << 48) - 1;

    fn new(seed: i64) -> Self {
        Self((seed.cast_unsigned() ^ Self::MULTIPLIER) & Self::MASK)
    }

    fn next_31_bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(11) & Self::MASK;
        (self.0 >> 17) as u32
    }

    /// `nextInt(bound)`.
    fn below(&mut self, bound: u32) -> u32 {
        if bound.is_power_of_two() {
            return ((u64::from(bound) * u64::from(self.next_31_bits())) >> 31) as u32;
        }
        loop {
            let bits = self.next_31_bits();
            let value = bits % bound;
            // A draw from the last, incomplete run of `bound` numbers would favour small values.
            if bits - value + (bound - 1) < 1 << 31 {
                return value;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(seed: i64) -> String {
        shuffled(seed).map(|card| card.to_string()).join(" ")
    }

    #[test]
    fn shuffles_as_java_does() {
        assert_eq!(
            names(1),
            "6S AH 4D 7H 3H 4H QD 8H KD 2S TC AS QC TH 3S 7C 7S 6C 3D TS JD AD JS 4S 5H JH \
             KS KH 9C QS 4C 8S 3C TD 8C 8D 2H 5S 6D QH 6H 7D 9D 9H 2C 5C KC 2D AC 9S JC 5D"
        );
        assert!(names(0).starts_with("9S QD KD JH 3D 5S KS TC"));
        assert!(names(-1).starts_with("7C KD 5H QS 9H 9D 5C 2H"));
    }
}
