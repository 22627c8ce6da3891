//! The program by which the kernel picks the system calls to hold up.

use std::mem::offset_of;

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, c_long, seccomp_data, sock_filter,
};

use super::calls;
use super::calls::Shape;

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
const CHANGES_A_FILE: u32 = (libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC) as u32;

const ALLOW: sock_filter = step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0);
const HOLD: sock_filter = step(BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0, 0);

pub fn program() -> Vec<sock_filter> {
    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        // A 32-bit program has other numbers for its calls, and is left to Landlock.
        step(BPF_JMP | BPF_JEQ, ARCHITECTURE, 1, 0),
        ALLOW,
        load(offset_of!(seccomp_data, nr)),
    ];
    let mut add = |number: c_long, steps: &[sock_filter]| {
        program.push(unless_equal(number as u32, steps.len() as u8));
        program.extend(steps);
    };
    for (number, shape) in calls::all() {
        match shape {
            Shape::Open(_, flags) => add(
                number,
                &[low_half(flags), step(BPF_JMP | BPF_JSET, CHANGES_A_FILE, 0, 1), HOLD, ALLOW],
            ),
            Shape::Address(address) => {
                add(number, &[low_half(address + 1), unless_equal(0, 1), ALLOW, HOLD])
            }
            Shape::Request => {
                let [first, second] = calls::FLAG_REQUESTS;
                add(
                    number,
                    &[
                        low_half(1),
                        unless_equal(first, 1),
                        HOLD,
                        unless_equal(second, 1),
                        HOLD,
                        ALLOW,
                    ],
                );
            }
            _ => add(number, &[HOLD]),
        }
    }
    // Work that is queued there would not be seen. Programs do without it, as on older kernels.
    add(libc::SYS_io_uring_setup, &[fail(libc::ENOSYS)]);
    // A process that hid its memory would hide its paths. It is told that it has.
    add(
        libc::SYS_prctl,
        &[low_half(0), unless_equal(libc::PR_SET_DUMPABLE as u32, 1), fail(0), ALLOW],
    );
    program.push(ALLOW);
    program
}

const fn step(code: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter { code: code as u16, k: value, jt: skip_if_true, jf: skip_if_false }
}

fn load(offset: usize) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0)
}

fn low_half(argument: usize) -> sock_filter {
    load(offset_of!(seccomp_data, args) + argument * size_of::<u64>())
}

fn unless_equal(value: u32, skip: u8) -> sock_filter {
    step(BPF_JMP | BPF_JEQ, value, 0, skip)
}

fn fail(errno: i32) -> sock_filter {
    step(BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32, 0, 0)
}
