"""The APIs that models are asked by: their requests, answers and errors, and which one each model takes."""
