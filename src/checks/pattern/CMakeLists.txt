benchaudit_stage(pattern)
