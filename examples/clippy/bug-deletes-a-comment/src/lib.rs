pub fn fee(member: bool) -> u32 {
    member
        // agreed with billing
        .then_some(5)
        .unwrap_or(9)
}
