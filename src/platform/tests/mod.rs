mod autograders;
mod downloads;
mod generated;
mod gradebooks;
