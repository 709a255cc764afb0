//! The fuzzer's bytes, read as a series of choices.

/// When the bytes run out, every choice is the first.
pub struct Choices<'a>(pub &'a [u8]);

impl<'a> Choices<'a> {
    /// Up to `len` bytes.
    pub fn bytes(&mut self, len: usize) -> &'a [u8] {
        self.0.split_off(..len.min(self.0.len())).unwrap()
    }

    /// Fewer than `bound` bytes.
    pub fn some_bytes(&mut self, bound: usize) -> &'a [u8] {
        let len = self.below(bound);
        self.bytes(len)
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        let bytes = self.bytes(if bound > 256 { 2 } else { 1 });
        bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)) % bound
    }

    pub fn yes(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Spends all that is left on edits of `original`. A target that starts from something genuine
    /// gets past the hashes in it.
    pub fn edit(mut self, original: &[u8]) -> Vec<u8> {
        let mut bytes = original.to_vec();
        while !self.0.is_empty() && !bytes.is_empty() {
            let (kind, at, len) = (self.below(8), self.below(bytes.len()), 1 + self.below(128));
            let range = at..bytes.len().min(at + len);
            match kind {
                0 => bytes[at] ^= 1 << (len % 8),
                1 => bytes[at] = bytes[at].wrapping_add(len as u8),
                2 => bytes[range].fill(self.pick(&[0, 0xff])),
                3 => bytes[range].iter_mut().zip(self.bytes(len)).for_each(|(a, b)| *a = *b),
                4 => {
                    let to = self.below(bytes.len() - range.len() + 1);
                    bytes.copy_within(range, to);
                }
                5 => drop(bytes.splice(at..at, self.bytes(len).iter().copied())),
                6 => drop(bytes.drain(range)),
                _ => bytes.truncate(at),
            }
        }
        bytes
    }
}
