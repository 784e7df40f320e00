mod downloads;
mod generated;
mod gradebooks;
