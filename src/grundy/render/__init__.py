"""Results for people and for other tools: tables, explanations, programs, pictures and reports."""
