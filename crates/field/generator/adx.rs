//! Montgomery products of one element, on MULX and the two carry chains of ADCX and ADOX.
//!
//! The method is that of the portable kernel: a row for each term and then a row of the reduction,
//! for each word of the second factors. The running sum stays in registers that rotate.

use super::emit::naked;
use num_bigint::BigInt;

/// All but rdx, rax and rcx, which MULX takes. rsi comes last, so that it can keep its pointer.
const REGISTERS: [&str; 12] =
    ["rdi", "r8", "r9", "r10", "r11", "rbx", "rbp", "r12", "r13", "r14", "r15", "rsi"];
const CALLEE_SAVED: std::ops::Range<usize> = 5..11;

/// The frame: the result's address, those of the second factors, the word that is being cancelled,
/// and a copy of the first factors if no register is left to point to them.
const RESULT: usize = 0;
const SECOND: usize = 8;
const LOWEST: usize = 24;
const COPY: usize = 32;

/// (a₀b₀ + …)/R, for `terms` terms. The first factors lie in a row.
fn sum_of_products(n: usize, zeros: usize, terms: usize) -> Vec<String> {
    let mut t = REGISTERS[..n].to_vec();
    let saved = &REGISTERS[CALLEE_SAVED.start..CALLEE_SAVED.end.min(n)];
    let copied = if n == REGISTERS.len() { terms * n } else { 0 };
    let first = if copied > 0 { format!("rsp+{COPY}") } else { "rsi".into() };
    let mut lines: Vec<_> = saved.iter().map(|register| format!("push {register}")).collect();
    macro_rules! emit {
        ($($text:tt)*) => { lines.push(format!($($text)*)) };
    }
    emit!("sub rsp,{}", COPY + 8 * copied);
    emit!("mov [rsp+{RESULT}],rdi\nmov [rsp+{SECOND}],rdx\nmov [rsp+{SECOND}+8],rcx");
    for j in 0..copied {
        emit!("mov rax,[rsi+8*{j}]\nmov [{first}+8*{j}],rax");
    }
    for i in 0..n {
        // Word j of the sum is in t[j % n]: the lowest moves to memory and makes room for the top.
        for term in 0..terms {
            emit!("mov rdx,[rsp+{SECOND}+8*{term}]\nmov rdx,[rdx+8*{i}]\nxor eax,eax");
            let factor = |j: usize| format!("[{first}+8*{}]", term * n + j);
            if i == 0 && term == 0 {
                emit!("mulx {},rax,{}\nmov [rsp+{LOWEST}],rax", t[1], factor(0));
                for j in 1..n {
                    emit!("mulx {},rax,{}\nadc {},rax", t[(j + 1) % n], factor(j), t[j]);
                }
                emit!("adc {},0", t[0]);
                continue;
            }
            emit!("mulx rcx,rax,{}", factor(0));
            match term {
                0 => emit!("adox {0},rax\nmov [rsp+{LOWEST}],{0}\nmov {0},0", t[0]),
                _ => emit!("adox rax,[rsp+{LOWEST}]\nmov [rsp+{LOWEST}],rax"),
            }
            emit!("adcx {},rcx", t[1]);
            lines.extend(row(&t, 1, factor));
        }
        emit!("mov rdx,[rsp+{LOWEST}]\nxor eax,eax");
        lines.extend(row(&t, zeros, |j| format!("[rip+{{P_PLUS_1}}+8*{j}]")));
        t.rotate_left(1);
    }
    emit!("mov rax,[rsp+{RESULT}]");
    for (j, register) in t.iter().enumerate() {
        emit!("mov [rax+8*{j}],{register}");
    }
    emit!("add rsp,{}", COPY + 8 * copied);
    lines.extend(saved.iter().rev().map(|register| format!("pop {register}")));
    emit!("ret");
    lines
}

/// Adds rdx times the words of a factor, from `start` up, and ends both carry chains.
fn row(t: &[&str], start: usize, factor: impl Fn(usize) -> String) -> Vec<String> {
    let word = |j: usize| {
        format!("mulx rcx,rax,{}\nadox {},rax\nadcx {},rcx", factor(j), t[j], t[(j + 1) % t.len()])
    };
    (start..t.len()).map(word).chain([format!("mov eax,0\nadox {},rax", t[0])]).collect()
}

/// The module for one prime.
pub fn source(prime: &str, p: &BigInt) -> String {
    let n = p.bits().div_ceil(64) as usize;
    let zeros = (p + 1u8).trailing_zeros().unwrap() as usize / 64;
    let function = |signature: &str, terms: usize| {
        let signature = format!("{signature} -> Words");
        naked(&signature, &sum_of_products(n, zeros, terms), &["P_PLUS_1".into()])
    };
    format!(
        "pub mod {module} {{\nuse super::*;\ntype Words = [u64; {n}];\n\
         static P_PLUS_1: Words = {prime}::P_PLUS_1;\n{}{}\
         pub const PRODUCTS: Products<Words> = Products {{ mul, dot }};\n}}\n",
        function("mul(_: &Words, _: &Words)", 1),
        function("dot(_: &Pair<Words>, _: &Words, _: &Words)", 2),
        module = prime.to_lowercase(),
    )
}
