benchaudit_stage(failure)
