benchaudit_stage(read)
