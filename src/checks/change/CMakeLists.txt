benchaudit_stage(change)
