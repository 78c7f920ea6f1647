//! Conway's Game of Life and its relatives, on the GPU.

mod life;

mod progress;

mod view;
