pub fn f(v: &[u8]) -> (&str, bool) { ("é😀", v.len() == 0) }
