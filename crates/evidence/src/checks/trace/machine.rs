//! Runs translated code: its memory, and the jump from one block to the next.

use super::heap;
use super::translate::{Site, Translator, request_end};
use pqinv_cpu::{Features, MAKE_MEM_DEFINED};
use std::arch::naked_asm;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

const CODE_LEN: usize = 1 << 26;
const MOST_SITES: usize = 1 << 21;
const TABLE_LEN: usize = 1 << 22;

/// The sum of a site that has not been met.
pub const UNMET: u32 = u32::MAX;

/// Whole pages, so that no store to data looks to the CPU like a change of code.
#[repr(C, align(4096))]
struct Pages<T>(T);

// All are statics, since translated code reaches them by 32-bit offsets.
static mut CODE: Pages<[u8; CODE_LEN]> = Pages([0; CODE_LEN]);
static mut SUMS: [u32; MOST_SITES] = [0; MOST_SITES];
/// By an address's low bits: minus the address, and its translation.
static mut TABLE: [[u64; 2]; TABLE_LEN] = [[0; 2]; TABLE_LEN];
static TABLE_MASK: usize = TABLE_LEN - 1;
/// The two of [`Spare`], then rdx, then the next block.
static mut SPARE: [u64; 4] = [0; 4];
static mut VECTOR_STATE: Pages<[u8; 4096]> = Pages([0; 4096]);

/// Where a register is set aside. At a block's exit these hold rax and rcx.
#[derive(Clone, Copy)]
pub enum Spare {
    First,
    Second,
}

impl Spare {
    pub fn address(self) -> u64 {
        &raw const SPARE as u64 + 8 * self as u64
    }
}

pub fn code_address(offset: usize) -> u64 {
    &raw const CODE as u64 + offset as u64
}

pub fn write_code(offset: usize, bytes: &[u8]) {
    assert!(offset + bytes.len() <= CODE_LEN, "no room for more code");
    // SAFETY: the bytes fit, and no translated code runs meanwhile.
    unsafe { (&raw mut CODE).cast::<u8>().add(offset).copy_from(bytes.as_ptr(), bytes.len()) };
}

/// Starts a new site's sum, and returns its address.
pub fn sum_address(site: usize) -> u64 {
    // SAFETY: the index is checked, and no translated code runs meanwhile.
    unsafe {
        SUMS[site] = UNMET;
        &raw const SUMS[site] as u64
    }
}

pub fn dispatcher() -> u64 {
    dispatch as *const () as u64
}

/// The bytes that a run has declassified, in order.
#[derive(Default)]
pub struct Tape {
    bytes: Vec<u8>,
    /// `None` while recording.
    position: Option<usize>,
    /// How many bytes the playing has changed.
    pub changed: usize,
}

impl Tape {
    /// From now on, each value that is declassified is replaced by the one recorded.
    pub fn rewind(&mut self) {
        self.position = Some(0);
    }

    fn pass(&mut self, value: &mut [u8]) {
        let Some(position) = &mut self.position else { return self.bytes.extend(&*value) };
        for (byte, &recorded) in value.iter_mut().zip(self.bytes.iter().skip(*position)) {
            self.changed += usize::from(std::mem::replace(byte, recorded) != recorded);
        }
        *position += value.len();
    }
}

struct Machine {
    translator: Translator,
    blocks: HashMap<u64, u64>,
    tape: Tape,
}

static MACHINE: LazyLock<Mutex<Machine>> = LazyLock::new(|| {
    let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
    // SAFETY: the range is whole pages of one static.
    let refused = unsafe { libc::mprotect((&raw mut CODE).cast(), CODE_LEN, access) } != 0;
    assert!(!refused, "cannot make code: {}", std::io::Error::last_os_error());
    let end = finish as *const () as u64;
    let blocks = HashMap::from([(end, end)]);
    Mutex::new(Machine { translator: Translator::new(), blocks, tape: Tape::default() })
});

/// Runs `body` in translation, and returns each site with its sum. Sites keep their places from
/// one run to the next.
pub fn run(tape: &mut Tape, mut body: &mut dyn FnMut()) -> Vec<(Site, u32)> {
    extern "sysv64" fn call(body: &mut &mut dyn FnMut()) {
        body();
    }
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _alone = ONE_AT_A_TIME.lock().unwrap();
    assert!(Features::detect().contains(Features::AVX2), "the dispatcher needs BMI2 and XSAVE");

    let sums = (&raw mut SUMS).cast::<u32>();
    let mut machine = MACHINE.lock().unwrap();
    // SAFETY: each site has a sum, and no translated code runs meanwhile.
    unsafe { std::slice::from_raw_parts_mut(sums, machine.translator.sites.len()).fill(UNMET) };
    std::mem::swap(tape, &mut machine.tape);
    drop(machine);

    heap::set_active(true);
    // SAFETY: translated code does what the original does, and the lock keeps the statics ours.
    unsafe { start(&mut body, call) };
    heap::set_active(false);
    heap::reset();

    let mut machine = MACHINE.lock().unwrap();
    std::mem::swap(tape, &mut machine.tape);
    let sites = machine.translator.sites.iter().enumerate();
    // SAFETY: as above.
    sites.map(|(i, &site)| (site, unsafe { sums.add(i).read() })).collect()
}

/// Finds or makes the translation of the code at `ip`, after serving any client requests there.
extern "sysv64" fn resolve(mut ip: u64) -> u64 {
    heap::set_active(false);
    let machine = &mut *MACHINE.lock().unwrap();
    while let Some(end) = request_end(ip) {
        // SAFETY: rax points to the words of the request, and `declassify` has the value on loan.
        unsafe {
            if let [MAKE_MEM_DEFINED, address, len] = *(SPARE[0] as *const [usize; 3]) {
                machine.tape.pass(std::slice::from_raw_parts_mut(address as *mut u8, len));
            }
        }
        ip = end;
    }
    let translate = || machine.translator.block(ip).expect("every operand can be encoded");
    let block = *machine.blocks.entry(ip).or_insert_with(translate);
    // SAFETY: no translated code runs meanwhile.
    unsafe { TABLE[ip as usize & TABLE_MASK] = [ip.wrapping_neg(), block] };
    heap::set_active(true);
    block
}

/// Calls `function(argument)` in translation. It returns to [`finish`], which is its own translation.
#[unsafe(naked)]
unsafe extern "sysv64" fn start(
    argument: &mut &mut dyn FnMut(),
    function: extern "sysv64" fn(&mut &mut dyn FnMut()),
) {
    naked_asm!(
        "push rbp", "lea rax, [rip + {finish}]", "push rax", "mov rax, rsi", "jmp {dispatch}",
        finish = sym finish, dispatch = sym dispatch,
    )
}

#[unsafe(naked)]
unsafe extern "sysv64" fn finish() {
    naked_asm!("pop rbp", "ret")
}

/// Goes on at the translation of rax, with all other registers and the flags as the block left them.
#[unsafe(naked)]
unsafe extern "sysv64" fn dispatch() {
    naked_asm!(
        "mov [rip + {spare} + 16], rdx",
        "pext rcx, rax, [rip + {mask}]",
        "lea rdx, [rip + {table}]", "lea rdx, [rdx + 8*rcx]", "lea rdx, [rdx + 8*rcx]",
        "mov rcx, [rdx]", "lea rcx, [rcx + rax]", "mov rdx, [rdx + 8]",
        "jrcxz 2f",
        // Not in the table: step over the red zone, and save all that a call may change.
        "lea rsp, [rsp - 128]", "pushfq",
        ".irp r, rsi, rdi, r8, r9, r10, r11, rbp", "push \\r", ".endr",
        "mov rbp, rsp", "and rsp, -16", "mov rdi, rax",
        "mov eax, 0xe7", "xor edx, edx", "xsave [rip + {vectors}]",
        "call {resolve}", "mov rcx, rax",
        "mov eax, 0xe7", "xor edx, edx", "xrstor [rip + {vectors}]",
        "mov rdx, rcx", "mov rsp, rbp",
        ".irp r, rbp, r11, r10, r9, r8, rdi, rsi", "pop \\r", ".endr",
        "popfq", "lea rsp, [rsp + 128]",
        "2:",
        "mov [rip + {spare} + 24], rdx",
        "mov rax, [rip + {spare}]", "mov rcx, [rip + {spare} + 8]", "mov rdx, [rip + {spare} + 16]",
        "jmp [rip + {spare} + 24]",
        spare = sym SPARE, mask = sym TABLE_MASK, table = sym TABLE, vectors = sym VECTOR_STATE,
        resolve = sym resolve,
    )
}
