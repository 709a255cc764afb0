//! Lists of integers, as pickles of protocol 2.
//!
//! The stable ABI of Python 3.9 cannot read or make a large integer but by a method call, which
//! costs several times as much as its share of a batched inversion. `pickle` converts a whole list
//! in one call, in a format that Python promises to keep.

const PROTO: u8 = 0x80;
const EMPTY_LIST: u8 = b']';
const BINPUT: u8 = b'q';
const MARK: u8 = b'(';
const APPEND: u8 = b'a';
const APPENDS: u8 = b'e';
const BININT: u8 = b'J';
const BININT1: u8 = b'K';
const BININT2: u8 = b'M';
const LONG1: u8 = 0x8a;
const LONG4: u8 = 0x8b;
const STOP: u8 = b'.';

/// The integers of a list, in `limbs` limbs each, unless one is negative, too long or no `int`.
pub fn read(pickle: &[u8], limbs: usize) -> Option<Vec<u64>> {
    let mut rest = pickle.strip_prefix(&[PROTO, 2, EMPTY_LIST, BINPUT, 0])?;
    let mut values = Vec::with_capacity(pickle.len() / 8 + limbs);
    loop {
        let (len, signed) = match *rest.split_off_first()? {
            MARK | APPEND | APPENDS => continue,
            STOP => return Some(values),
            BININT1 => (1, false),
            BININT2 => (2, false),
            BININT => (4, true),
            LONG1 => (usize::from(*rest.split_off_first()?), true),
            LONG4 => (u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?) as usize, true),
            _ => return None,
        };
        let bytes = match rest.split_off(..len)? {
            [.., 0x80..=0xff] if signed => return None,
            [bytes @ .., 0] | bytes => bytes,
        };
        if bytes.len() > 8 * limbs {
            return None;
        }
        let (end, (whole, top)) = (values.len() + limbs, bytes.as_chunks());
        values.extend(whole.iter().map(|&limb| u64::from_le_bytes(limb)));
        if !top.is_empty() {
            values.push(top.iter().rfold(0, |limb, &byte| limb << 8 | u64::from(byte)));
        }
        values.resize(end, 0);
    }
}

/// The list of these integers, which have `limbs` limbs each.
pub fn write(values: &[u64], limbs: usize) -> Vec<u8> {
    // A last byte of zero keeps each number positive.
    let len = 8 * limbs + 1;
    let mut pickle = vec![PROTO, 2, EMPTY_LIST, MARK];
    pickle.reserve(values.len() / limbs * (5 + len) + 2);
    for value in values.chunks(limbs) {
        pickle.push(LONG4);
        pickle.extend((len as u32).to_le_bytes());
        value.iter().for_each(|limb| pickle.extend(limb.to_le_bytes()));
        pickle.push(0);
    }
    pickle.extend([APPENDS, STOP]);
    pickle
}
