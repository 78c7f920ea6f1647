//! Conway's Game of Life and its relatives, on the GPU.

mod atomic_file;

mod life;

mod progress;

mod text;

mod view;
