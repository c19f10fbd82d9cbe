benchaudit_stage(input)
