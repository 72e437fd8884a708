mod signatures;
mod sources;
