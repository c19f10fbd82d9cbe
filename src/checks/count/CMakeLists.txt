benchaudit_stage(count)
