benchaudit_stage(learn)
