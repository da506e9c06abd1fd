//! A binary arithmetic coder, with one interface for encoding and decoding.

/// Codes each bit in about −log₂ p bits, where p is its probability.
pub(crate) trait Coder {
    /// Codes a bit that is true with `probability`. A decoder ignores `value` and returns the decoded bit.
    fn code_bit(&mut self, probability: f64, value: bool) -> bool;
    /// Whether an encoder has exceeded its size limit, or a decoder has read past the end of its input.
    fn is_exhausted(&self) -> bool;
}

/// The range of remaining code values, excluding the leading bytes that they all share.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const FULL: Interval = Interval { low: 0, high: u32::MAX };

    /// Returns the largest code value that represents true.
    fn compute_split_point(&self, probability: f64) -> u32 {
        let scaled_probability = ((probability * 65536.0) as u64).clamp(1, 65535);
        self.low + ((u64::from(self.high - self.low) * scaled_probability) >> 16) as u32
    }

    fn narrow(&mut self, split_point: u32, value: bool, mut on_byte: impl FnMut(u8)) {
        (self.low, self.high) = if value { (self.low, split_point) } else { (split_point + 1, self.high) };
        while self.low >> 24 == self.high >> 24 {
            on_byte((self.low >> 24) as u8);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
        }
    }
}

pub(crate) struct Encoder {
    interval: Interval,
    bytes: Vec<u8>,
    max_bytes: usize,
}

impl Encoder {
    pub fn new(max_bytes: usize) -> Encoder {
        Encoder { interval: Interval::FULL, bytes: Vec::new(), max_bytes }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(self.interval.low.to_be_bytes());
        self.bytes
    }
}

impl Coder for Encoder {
    fn code_bit(&mut self, probability: f64, value: bool) -> bool {
        self.interval
            .narrow(self.interval.compute_split_point(probability), value, |byte| self.bytes.push(byte));
        value
    }

    fn is_exhausted(&self) -> bool {
        self.bytes.len() > self.max_bytes
    }
}

pub(crate) struct Decoder<'a> {
    interval: Interval,
    code: u32,
    remaining_bytes: &'a [u8],
    exhausted: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(bytes: &'a [u8]) -> Option<Decoder<'a>> {
        let (code, remaining_bytes) = bytes.split_first_chunk()?;
        Some(Decoder {
            interval: Interval::FULL,
            code: u32::from_be_bytes(*code),
            remaining_bytes,
            exhausted: false,
        })
    }
}

impl Coder for Decoder<'_> {
    fn code_bit(&mut self, probability: f64, _: bool) -> bool {
        let split_point = self.interval.compute_split_point(probability);
        let value = self.code <= split_point;
        self.interval.narrow(split_point, value, |_| {
            let next_byte = self.remaining_bytes.split_off_first();
            self.exhausted |= next_byte.is_none();
            self.code = self.code << 8 | next_byte.map_or(0, |&byte| u32::from(byte));
        });
        value
    }

    fn is_exhausted(&self) -> bool {
        self.exhausted
    }
}
