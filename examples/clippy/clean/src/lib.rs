pub fn f(v: &[u8]) -> (&str, bool) { ("é😀", v.is_empty()) }
