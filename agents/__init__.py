"""Who answers: the turn engine, the receptionist, the phone, the staff assistant and outside agents."""
