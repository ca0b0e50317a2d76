"""Why a model answers as it does: reasons for each row, and partial dependence."""
