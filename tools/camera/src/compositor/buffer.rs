//! A picture in the program's shared memory.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::picture::{PIXEL_BYTES, Picture};

pub struct Buffer {
    pub pool: Arc<File>,
    pub offset: i32,
    pub width: i32,
    pub height: i32,
    pub stride: i32,
}

impl Buffer {
    pub fn read(&self) -> Result<Picture> {
        let layout = [self.offset, self.width, self.height, self.stride];
        let [offset, width, height, stride] = layout.map(|number| number as usize);
        let pool_length = self.pool.metadata()?.len() as usize;
        let fits = self.offset >= 0
            && self.width.min(self.height).min(self.stride) > 0
            && width * PIXEL_BYTES <= stride
            && offset + height * stride <= pool_length;
        ensure!(fits, "the program's buffer of {}x{} does not fit its shared memory", self.width, self.height);

        let mut bgra = vec![0; height * stride];
        self.pool.read_exact_at(&mut bgra, offset as u64).context("cannot read the program's shared memory")?;
        Ok(Picture { width, height, stride, bgra })
    }
}
