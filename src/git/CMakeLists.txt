benchaudit_stage(git)
