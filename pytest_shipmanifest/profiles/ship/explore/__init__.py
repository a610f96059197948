"""`--ship-explore`: generated scenarios, and the model that predicts their answers."""
